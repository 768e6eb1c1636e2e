<?php

declare(strict_types=1);

use App\Kernel;
use Symfony\Component\HttpFoundation\Request;

require dirname(__DIR__) . '/autoload.php';

$kernel = Kernel::fromEnvironment();
$request = Request::createFromGlobals();
$kernel->terminate($request, $kernel->handle($request)->send());
