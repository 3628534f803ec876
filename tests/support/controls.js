// Commands for what a person does in the terminal and RPC mode cannot.
export default (pi) => {
  const add = (name, handler) => pi.registerCommand(name, { handler });
  add("test-reload", (_args, ctx) => ctx.reload());
  add("test-tree", (entry, ctx) => ctx.navigateTree(entry));
  add("test-activate", (names) => pi.setActiveTools([...new Set([...pi.getActiveTools(), ...names.split(" ")])]));
};
