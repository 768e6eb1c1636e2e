<?php

declare(strict_types=1);

namespace App\Checkout;

use DurableWorker\Failure;

/** Trying again would not help. The message is for the customer. */
final class Refused extends Failure
{
}
