// Prints a line for each thing that a program can rely on: see tests/suite/released_sdks.rs.

import ts from "typescript";

const entries = ["../src/index.ts", "../src/testing.ts"];
const program = ts.createProgram(entries, { strict: true, module: ts.ModuleKind.NodeNext, types: ["node"] });
const checker = program.getTypeChecker();
const lines = new Set();

function isOffered(member) {
  const declared = member.declarations?.[0];
  return (
    declared !== undefined &&
    !declared.getSourceFile().fileName.includes("node_modules") &&
    !/^(#|__@|prototype$)/.test(member.name) &&
    !(ts.getCombinedModifierFlags(declared) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
    !member.getJsDocTags().some((tag) => tag.name === "internal")
  );
}

function describeCalls(path, type) {
  for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
    lines.add(`${path}(${signature.minArgumentCount}): ${checker.typeToString(signature.getReturnType())}`);
    signature.parameters.forEach((parameter, place) => {
      const taken = checker.getTypeOfSymbol(parameter).getNonNullableType();
      const options = taken.aliasSymbol || !taken.symbol?.name.startsWith("__") ? [] : taken.getProperties();
      // An option can be added without changing a line.
      for (const it of options.length ? options.map((it) => `{ ${it.name} }`) : [checker.typeToString(taken)]) {
        lines.add(`${path} takes ${it} at ${place}`);
      }
    });
  }
}

for (const entry of entries) {
  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (!isOffered(symbol)) continue;
    lines.add(`${exported.name} is in ${entry.slice("../src/".length, -".ts".length)}`);
    const isValue = symbol.flags & ts.SymbolFlags.Value && !exported.declarations.some(ts.isTypeOnlyExportDeclaration);
    if (isValue) describeCalls(exported.name, checker.getTypeOfSymbol(symbol));
    for (const member of checker.getDeclaredTypeOfSymbol(symbol).getProperties().filter(isOffered)) {
      lines.add(`${exported.name}.${member.name}`);
      describeCalls(`${exported.name}.${member.name}`, checker.getTypeOfSymbol(member));
    }
  }
}
console.log([...lines].sort().join("\n"));
