import {
  CompilerState,
  Extractor,
  ExtractorConfig,
} from '@microsoft/api-extractor';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';

const silent = { logLevel: 'none' };

const configs = readdirSync('plugins').map(name =>
  ExtractorConfig.prepare({
    packageJsonFullPath: resolve('plugins', name, 'package.json'),
    configObject: {
      projectFolder: resolve('plugins', name),
      mainEntryPointFilePath: resolve(
        'dist-types/plugins',
        name,
        'src/index.d.ts',
      ),
      compiler: { tsconfigFilePath: resolve('tsconfig.json') },
      newlineKind: 'lf',
      apiReport: {
        enabled: true,
        reportFileName: 'report',
        reportFolder: '<projectFolder>',
        reportTempFolder: resolve('dist-types/reports', name),
        // A change to a type that an export uses is a break too.
        includeForgottenExports: true,
      },
      // The packages import each other's sources, and the report is all that is checked.
      messages: {
        extractorMessageReporting: { default: silent },
        tsdocMessageReporting: { default: silent },
      },
    },
  }),
);

const compilerState = CompilerState.create(configs[0], {
  additionalEntryPoints: configs.map(config => config.mainEntryPointFilePath),
});
const localBuild = !process.argv.includes('--check');
for (const config of configs)
  if (!Extractor.invoke(config, { compilerState, localBuild }).succeeded)
    process.exitCode = 1;
