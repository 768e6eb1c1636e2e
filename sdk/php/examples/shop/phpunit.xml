<?xml version="1.0"?>
<phpunit bootstrap="autoload.php" cacheResult="false" failOnRisky="true" failOnWarning="true">
    <testsuites>
        <testsuite name="shop">
            <directory>tests</directory>
        </testsuite>
    </testsuites>
</phpunit>
