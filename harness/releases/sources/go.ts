import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { BASE_GO, recipeFor, type Recipe } from '../go/recipes.ts';
import { findGo, meets, type Need } from '../go/toolchain.ts';
import type { Delivery, Order, Source, Surroundings } from '../source.ts';
import { lastWords, runTool } from '../tools.ts';

const BUILD = ['build', '-mod=mod', '-trimpath', '-ldflags=-s -w'];

/** Whatever the user has set up for other projects, this is a plain build for this machine. */
const PLAIN = {
  CGO_ENABLED: '0',
  GO111MODULE: 'on',
  GOWORK: 'off',
  GOOS: undefined,
  GOARCH: undefined,
  GIT_TERMINAL_PROMPT: '0',
};

/** A build of the release's Go module, whose code Go checks against its checksum database. */
export function goSource(surroundings: Surroundings): Source {
  // One build uses every core, and the next reuses most of what it compiled.
  const inTurn = pLimit(1);

  async function build(recipe: Recipe, need: Need, order: Order): Promise<Delivery> {
    const { program, into, scratch, say } = order;
    const go = await findGo(need, order, surroundings);
    const cwd = join(scratch, 'module');
    await mkdir(cwd, { recursive: true });
    await writeFile(
      join(cwd, 'go.mod'),
      `module etcdbuild\n\ngo ${BASE_GO}\n\n${recipe.requirements}\n`,
    );
    say(`building with Go ${go.version}, which can take a minute or two`);
    const { ok, output } = await runTool(
      go.command,
      [...BUILD, '-o', join(into, program), recipe.target],
      {
        cwd,
        env: { ...go.env, ...PLAIN, GOTMPDIR: scratch },
        signal: surroundings.signal,
      },
    );
    if (ok) {
      const rebuild = `A rebuild from the release's Go module with Go ${go.version}, not upstream's bytes.`;
      return { caveat: [rebuild, recipe.difference].filter(Boolean).join(' ') };
    }
    // Only the module knows which Go it needs.
    const newer = /requires go >= (\d+\.\d+(?:\.\d+)?)/.exec(output)?.[1];
    if (newer && !need.exact && !meets(go.version, { version: newer })) {
      return build(recipe, { version: newer }, order);
    }
    // Go names a module that it cannot get once for each file that imports it.
    const complaint = lastWords(output.replace(/^\S+\.go:\d+:\d+: (?=\S+@v)/gm, ''));
    throw new Error(`the build failed: ${complaint}`);
  }

  return async (order) => {
    const recipe = recipeFor(order.version, order.program);
    if (!recipe) throw new Error(`there is no recipe to build ${order.program} ${order.version}`);
    if (inTurn.activeCount > 0) order.say('waiting for its turn to be built');
    return inTurn(build, recipe, { version: BASE_GO, exact: recipe.needsOldGo }, order);
  };
}
