import { join } from 'node:path';
import { expect } from 'chai';
import { useBrowser } from '../support/browser.ts';
import { useCommand } from '../support/command.ts';

// The page's script is the source text of functions, which the bundler rewrites.
describe('a page that the bundled command wrote', () => {
  const open = useBrowser();
  const place = useCommand();

  it("draws a case's timeline and its logs", async () => {
    await place.run('cases: [{ name: c, cluster: { size: 1 }, path: [3.5.21, 3.6.4] }]');
    const page = await open(join(place.folder, 'out/index.html'), '#case=m/c/1');
    await page.locator('[data-side=case] .chosen').waitFor();
    await page.fill('[data-side=case] [name=search]', 'ready to serve');
    await page.locator('[data-side=case] .log').getByText('ready to serve').first().waitFor();
    expect(await page.innerText('#case')).to.include('Every step finished');
  });
});
