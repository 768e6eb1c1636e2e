<?php

declare(strict_types=1);

namespace DurableWorker;

/** In Symfony or Laravel, a class that adds schedules or hooks to the app before it is served. */
interface ConfiguresApp
{
    public function configureApp(App $app): void;
}
