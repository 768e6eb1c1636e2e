<?php

declare(strict_types=1);

return [
    'url' => env('DURABLE_URL'),
    'token' => env('DURABLE_TOKEN'),
    // The classes to serve besides those under app/Workflows and app/Activities.
    'classes' => [],
];
