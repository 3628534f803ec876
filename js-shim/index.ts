// Only a .ts entry is given the running pi. A .js file would import a second copy, with its own file queue.
import * as host from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import { extend } from "./extension.js";

export default (pi: host.ExtensionAPI) => extend(pi, host, tui);
