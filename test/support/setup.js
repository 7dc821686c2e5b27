import { bundleReportScript } from '../../scripts/bundle.js';

import 'tsx';

await bundleReportScript();

// Mocha would `require` the tests, and a lazy `import()` would then get second copies of our classes.
Object.defineProperty(process.features, 'require_module', { value: false });
