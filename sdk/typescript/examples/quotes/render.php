<?php

declare(strict_types=1);

namespace Quotes;

use DurableWorker\{Activity, App};

require getenv('AUTOLOAD') ?: __DIR__ . '/vendor/autoload.php';

final class Renderer
{
    /** @param array{parcel: int, cents: int} $price */
    #[Activity('render')]
    public function render(array $price): string
    {
        return sprintf('Parcel %d ships for $%s', $price['parcel'], number_format($price['cents'] / 100, 2));
    }
}

(new App())->add(Renderer::class)->main();
