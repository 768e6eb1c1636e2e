<?xml version="1.0"?>
<ruleset name="durable-worker">
    <arg name="extensions" value="php"/>
    <rule ref="PSR12"/>
    <rule ref="Generic.PHP.RequireStrictTypes"/>
    <!-- These are whole programs in one file. -->
    <rule ref="PSR1.Classes.ClassDeclaration">
        <exclude-pattern>*/tests/*</exclude-pattern>
        <exclude-pattern>*/init.php</exclude-pattern>
    </rule>
    <!-- This version of phpcs also takes a readonly class for a side effect. -->
    <rule ref="PSR1.Files.SideEffects">
        <severity>0</severity>
    </rule>
    <exclude-pattern>*/vendor/*</exclude-pattern>
    <exclude-pattern>*/examples/*/var/*</exclude-pattern>
</ruleset>
