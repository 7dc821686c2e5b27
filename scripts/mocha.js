import { installIfNeeded } from './install.js';

installIfNeeded();
// @ts-expect-error Mocha's command has no types.
await import('mocha/bin/mocha.js');
