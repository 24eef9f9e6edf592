import { checkLiteral } from '../../core/input';
import type { LiveNetwork } from '../../model/gce/live';

import type { Settings } from '../../model/gce/settings';
import type { Scope } from '../../synth/scope';
import type { TerraformFramework } from '../framework';
import { lookUp, type LookupOptions } from '../lookup';
import { ComputeApi } from './compute-api';
import { identityOf } from './identity';

export function lookUpNetwork(
  framework: TerraformFramework,
  scope: Scope,
  { hostProject, region, sharedVpc }: Settings,
  name: string,
  options: LookupOptions,
): LiveNetwork {
  checkLiteral([sharedVpc ? 'hostProject' : 'project'], hostProject, 'pass a literal such as "demo-project"');
  const key = `${hostProject}/${region}/${name}`;
  return lookUp(scope, options, {
    section: 'networks',
    subject: key,
    keyIn: (answers) => (key in answers ? key : undefined),
    ask(seconds) {
      const api = new ComputeApi(hostProject, seconds, identityOf(framework.providerOf(scope, 'google')));
      return [key, api.readNetwork(name, region)];
    },
  });
}
