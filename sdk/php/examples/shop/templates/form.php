<?php

declare(strict_types=1);

?>
<!doctype html>
<meta charset="utf-8">
<title>Shop</title>
<form method="post" action="/orders">
<?php foreach ($prices as $sku => $cents) : ?>
    <p><label>
        <input type="number" name="quantities[<?= htmlspecialchars($sku) ?>]" value="0" min="0" max="99">
        <?= htmlspecialchars($sku) ?>, at $<?= number_format($cents / 100, 2) ?>
    </label>
<?php endforeach ?>
    <p><label>Address <input name="address" maxlength="200" required></label>
    <p><label>Card <select name="card"><option>good<option>declined</select></label>
    <p><button>Order</button>
</form>
