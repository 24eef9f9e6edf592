// api-report.txt: what API Extractor finds in each entry point's declarations, which `tsc` has written to dist/.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';

export function apiReport(entryPoints: Readonly<Record<string, string>>, scratch: string): string {
  const files = Object.values(entryPoints).map((folder) => resolve('dist', folder, 'index.d.ts'));
  const configs = files.map((file, index) =>
    ExtractorConfig.prepare({
      configObjectFullPath: undefined,
      packageJsonFullPath: resolve('package.json'),
      configObject: {
        projectFolder: resolve(),
        mainEntryPointFilePath: file,
        newlineKind: 'lf',
        compiler: {
          overrideTsconfig: {
            compilerOptions: { module: 'node16', target: 'es2022', skipLibCheck: true, types: [] },
            files,
          },
        },
        // A base interface that no entry point exports has props all the same.
        apiReport: {
          enabled: true,
          includeForgottenExports: true,
          reportFileName: String(index),
          reportFolder: scratch,
          reportTempFolder: scratch,
        },
      },
    }),
  );
  const compilerState = CompilerState.create(configs[0], { additionalEntryPoints: files });
  const reports = Object.keys(entryPoints).map((name, index) => {
    Extractor.invoke(configs[index], {
      localBuild: true,
      compilerState,
      messageCallback: (message) => void (message.handled = true),
    });
    const [, declarations] = /```ts\n(.*)```/s.exec(readFileSync(join(scratch, `${index}.api.md`), 'utf8'))!;
    return `# ${name}\n${declarations.replace(/^ *(\/\/.*)?\n/gm, '')}`;
  });
  return reports.join('\n');
}
