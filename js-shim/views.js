// How things look in the terminal: a tool's row, a command's output, a searchable list and a page of text.
const OUTPUT_LINES = 30;
const LIST_LINES = 12;

/**
 * @typedef {typeof import("@earendil-works/pi-tui")} Tui
 * @typedef {import("@earendil-works/pi-tui").Component} Component
 * @typedef {import("@earendil-works/pi-coding-agent").Theme} Theme
 * @typedef {import("@earendil-works/pi-coding-agent").ToolRenderers} Renderers
 * @typedef {import("./worker.js").Context} Context
 */

/** Text from files and servers must not steer the terminal. @param {string} text */
export const printable = (text) => text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

/** @param {string} text */
export const oneLine = (text) => printable(text).replace(/[\n\t]+/g, " ");

/** @param {Component["render"]} render @returns {Component} */
const drawn = (render) => ({ render, invalidate() {} });

/** @param {Theme} theme @param {string} text @param {"text" | "warning"} color of all but the first word */
function titled(theme, text, color = "text") {
  const [word, ...rest] = oneLine(text).split(" ");
  return `${theme.fg("toolTitle", theme.bold(word))} ${theme.fg(color, rest.join(" "))}`;
}

/** A result's reasons for being incomplete begin with "! ". @param {Theme} theme @param {string[]} lines */
const body = (theme, lines) => lines.map((line) => theme.fg(line.startsWith("! ") ? "warning" : "toolOutput", line));

/**
 * The call while it runs, then the result's summary.
 * @param {Tui} tui @param {string} name @param {Renderers} [plain] pi's own, for the calls that pi answers
 * @returns {Renderers}
 */
export function toolRow(tui, name, plain) {
  /** @param {unknown} args */
  const call = (args) =>
    Object.entries(args ?? {}).reduce((text, [key, value]) => `${text} ${key}=${JSON.stringify(value)}`, name);
  /** @param {string} text */
  const line = (text, end = "") =>
    drawn((width) => [tui.truncateToWidth(tui.truncateToWidth(text, width - tui.visibleWidth(end), "…") + end, width)]);
  return {
    renderCall(/** @type {any} */ args, theme, context) {
      const safe = typeof args?.path === "string" ? { ...args, path: oneLine(args.path) } : args;
      const running =
        plain?.renderCall?.(safe, theme, { ...context, lastComponent: undefined }) ?? line(titled(theme, call(args)));
      return drawn((width) => (context.state.summarised ? [] : running.render(width)));
    },
    renderResult(result, options, theme, context) {
      const text = printable(result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n"));
      const { summary, status } = Object(result.details);
      if (options.isPartial) return line(theme.fg("muted", oneLine(text)));
      if (plain?.renderResult && !summary)
        return plain.renderResult(result, options, theme, { ...context, lastComponent: undefined });
      context.state.summarised = true;
      if (options.expanded) {
        const lines = [titled(theme, call(context.args)), ...body(theme, text.split("\n"))];
        return new tui.Text(lines.join("\n"), 0, 0);
      }
      // An error has no summary, and those of `read` begin with the path.
      const said = `${summary ?? text}`.slice(0, 1000);
      const named = said.startsWith(`${name}:`) || (summary && !plain) ? said : `${name} ${said}`;
      const hint = theme.fg("dim", ` (${context.keyText("app.tools.expand")})`);
      return line(titled(theme, named, status === "complete" ? "text" : "warning"), hint);
    },
  };
}

/**
 * @param {Tui} tui @param {string} text
 * @param {import("@earendil-works/pi-coding-agent").EntryRenderOptions & {outputPad?: number}} options @param {Theme} theme
 */
export function commandOutput(tui, text, { expanded, outputPad = 1, keyHint }, theme) {
  const [first, ...rest] = printable(text).split("\n");
  const shown = expanded ? rest : rest.slice(0, OUTPUT_LINES);
  const lines = [theme.fg("accent", first), ...body(theme, shown)];
  if (shown.length < rest.length) lines.push(keyHint("app.tools.expand", `for ${rest.length - shown.length} more`));
  return new tui.Text(lines.join("\n"), outputPad, 0);
}

/** @param {Tui} tui @param {Theme} theme @param {string} title @param {string[]} lines @param {string} keys @param {number} width */
function framed(tui, theme, title, lines, keys, width) {
  const rule = theme.fg("border", "─".repeat(width));
  const inside = [theme.fg("accent", theme.bold(oneLine(title))), "", ...lines, "", theme.fg("dim", keys)];
  return [rule, ...inside.map((line) => tui.truncateToWidth(` ${line}`, width, "…", true)), rule];
}

/**
 * @param {Tui} tui @param {Context} ctx @param {string} title @param {string[]} options @param {number} selected
 * @returns {Promise<number | null>}
 */
export const pick = (tui, ctx, title, options, selected) =>
  ctx.ui.custom(
    (screen, theme, keys, done) => {
      const search = new tui.Input({ placeholder: "type to search", placeholderStyle: (s) => theme.fg("dim", s) });
      let shown = [...options.keys()];
      let at = selected;
      return {
        get focused() {
          return search.focused;
        },
        set focused(value) {
          search.focused = value;
        },
        invalidate() {},
        render(width) {
          const height = Math.max(1, Math.min(LIST_LINES, screen.terminal.rows - 11));
          const top = Math.max(0, Math.min(at - Math.floor(height / 2), shown.length - height));
          const rows = shown
            .slice(top, top + height)
            .map((index) => (index === shown[at] ? theme.fg("accent", `→ ${options[index]}`) : `  ${options[index]}`));
          const place = shown.length ? `${at + 1}/${shown.length}` : "no match";
          const help = `${place}  ↑↓ move  enter choose  esc close`;
          return framed(tui, theme, title, [...search.render(Math.max(1, width - 1)), ...rows], help, width);
        },
        handleInput(data) {
          if (keys.matches(data, "tui.select.cancel")) done(null);
          else if (keys.matches(data, "tui.select.confirm")) shown.length && done(shown[at]);
          else if (keys.matches(data, "tui.select.up")) at = (at || shown.length || 1) - 1;
          else if (keys.matches(data, "tui.select.down")) at = (at + 1) % (shown.length || 1);
          else {
            search.handleInput(data);
            shown = tui.fuzzyFilter([...options.keys()], search.getValue(), (index) => options[index]);
            at = 0;
          }
          screen.requestRender();
        },
      };
    },
    { blocked: { kind: "question", message: oneLine(title) } },
  );

/** @param {Tui} tui @param {Context} ctx @param {string} text its first line is the title */
export const page = (tui, ctx, text) =>
  ctx.ui.custom(
    (screen, theme, keys, done) => {
      const [title, ...rest] = printable(text).split("\n");
      const content = new tui.Text(body(theme, rest).join("\n"), 0, 0);
      const height = () => Math.max(1, screen.terminal.rows - 8);
      let top = 0;
      return {
        invalidate() {},
        render(width) {
          const lines = content.render(Math.max(1, width - 2));
          top = Math.max(0, Math.min(top, lines.length - height()));
          const shown = lines.slice(top, top + height());
          const place = shown.length < lines.length ? `${top + shown.length}/${lines.length}  ↑↓ scroll  ` : "";
          return framed(tui, theme, title, shown, `${place}esc close`, width);
        },
        handleInput(data) {
          if (keys.matches(data, "tui.select.cancel") || keys.matches(data, "tui.select.confirm")) done(true);
          else if (keys.matches(data, "tui.select.up")) top -= 1;
          else if (keys.matches(data, "tui.select.down")) top += 1;
          else if (keys.matches(data, "tui.select.pageUp")) top -= height();
          else if (keys.matches(data, "tui.select.pageDown")) top += height();
          screen.requestRender();
        },
      };
    },
    { overlay: true, overlayOptions: { width: "100%" } },
  );
