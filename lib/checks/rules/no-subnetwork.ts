import { error, type Rule, unchecked, warn } from '../rule';

export const NO_SUBNETWORK: Rule = {
  id: 'no-subnetwork',
  *check({ frontends, networks, cloudControllers }) {
    for (const controller of cloudControllers) {
      yield warn(
        controller,
        'do not give the cloud controller its subnetwork, so on a custom-mode network an internal Service gets no load balancer',
        `A manifest that kopsManifest has filled in has the hook, so check that one. Or add it, which rolls the control plane:\n${controller.hook.trimEnd()}`,
      );
    }
    const custom = networks.find(({ mode }) => mode === 'custom');
    for (const frontend of frontends.filter(({ internal, subnet }) => internal && subnet === 'unnamed')) {
      const { kind, network } = frontend;
      const fault = `is an internal ${kind} with no subnetwork`;
      if (network !== 'unnamed' && network.mode === 'custom') {
        yield error(
          frontend,
          `${fault}, which GCE refuses on the custom-mode network ${network.at!.resource}`,
          'set subnetwork',
        );
      } else if (network === 'unnamed' && custom) {
        yield warn(
          frontend,
          `${fault}, so it goes to the network "default" and not to ${custom.at!.resource}`,
          'set subnetwork',
        );
      } else if (network === 'unnamed' || !network.mode) yield unchecked(frontend);
    }
  },
};
