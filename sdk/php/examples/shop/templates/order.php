<?php

declare(strict_types=1);

?>
<!doctype html>
<meta charset="utf-8">
<title>Your order</title>
<h1>Order <?= htmlspecialchars($order['id']) ?></h1>
<p>$<?= number_format($order['cents'] / 100, 2) ?>, to <?= htmlspecialchars($order['address']) ?></p>
<?php if ($link === null) : ?>
    <p>It is <?= htmlspecialchars($order['status']) ?>. Reload this page for more.</p>
<?php else : ?>
    <ol id="progress" aria-live="polite" data-link="<?= htmlspecialchars($link) ?>"></ol>
    <script>
        const list = document.getElementById("progress");
        const events = new EventSource(list.dataset.link);
        events.addEventListener("item", (event) => {
            list.appendChild(document.createElement("li")).textContent = JSON.parse(event.data).value;
        });
        events.addEventListener("end", () => events.close());
    </script>
<?php endif ?>
