// The HCL that the manual shows is valid, beside the modules that its commands write.
import { writeFileSync } from 'node:fs';
import { blocksOf, PAGES, ROOT, runLine } from '../docs/pages';
import { useCompute } from '../support/compute';
import { ok } from './support/run';
import { workspace } from './support/terraform';

const compute = useCompute();
afterEach(() => process.chdir(ROOT));

test.each(PAGES.filter((page) => blocksOf(page).some(({ language }) => language === 'hcl')))('%s', async (page) => {
  const terraform = workspace('terraform', compute);
  process.chdir(terraform.cwd);
  for (const { language, title, text } of blocksOf(page)) {
    if (title) writeFileSync(title, text);
    if (language === 'sh') text.match(/^npx cluster-network terraform .*/gm)?.forEach(runLine);
    if (language !== 'hcl') continue;
    terraform.useHcl(text);
    await ok(terraform.exec('get'));
    expect(await ok(terraform.exec('validate'))).toContain('Success');
  }
});
