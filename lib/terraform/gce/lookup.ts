import { checkText } from '../../core/input';
import type { LiveNetwork } from '../../model/gce/live';
import { NAME, PROJECT } from '../../model/gce/names';
import type { Settings } from '../../model/gce/settings';
import type { Scope } from '../../synth/scope';
import type { TerraformFramework } from '../framework';
import { lookUp, type LookupOptions } from '../lookup';
import { ComputeApi } from './compute-api';
import { identityOf } from './identity';

export function lookUpNetwork(
  framework: TerraformFramework,
  scope: Scope,
  { hostProject, region }: Settings,
  name: string,
  options: LookupOptions,
): LiveNetwork {
  const key = `${checkText('the project to look in', hostProject, PROJECT)}/${region}/${checkText('network', name, NAME)}`;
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
