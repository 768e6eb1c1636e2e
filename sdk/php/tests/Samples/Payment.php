<?php

declare(strict_types=1);

namespace DurableWorker\Tests\Samples;

interface Payment
{
}
