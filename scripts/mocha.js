import { installIfNeeded } from './install.js';

installIfNeeded();
await import('mocha/bin/mocha.js');
