// npm run bugs
import { writeFileSync } from 'node:fs';
import { bugsPage } from './bugs-page.ts';

writeFileSync(new URL('../docs/bugs.md', import.meta.url), await bugsPage());
