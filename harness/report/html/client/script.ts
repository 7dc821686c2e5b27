import { find, unpack } from './data.ts';
import { readLogLine } from './log-line.ts';
import { logViewer } from './logs.ts';
import { casePane, scrollToStep } from './pane.ts';
import { drawStories, route } from './router.ts';

/**
 * The functions that run in the browser. They get there as their own source text, which spares
 * the project a bundler. So none may use anything outside itself, but for these, passed in.
 */
const tools = { find, unpack, readLogLine, logViewer, casePane, scrollToStep, route, drawStories };
export type Tools = typeof tools;

export const SCRIPT = [
  // tsx wraps every named function in a call of this helper.
  'const __name = (it) => it;',
  'const tools = {};',
  ...Object.entries(tools).map(([name, tool]) => `tools.${name} = ${tool.toString()};`),
  'tools.route(tools);',
  'tools.drawStories(tools);',
].join('\n');
