import { error, type Rule, unchecked, warn } from '../rule';

export const NO_SUBNETWORK: Rule = {
  id: 'no-subnetwork',
  *check({ frontends, networks, cloudControllers }) {
    for (const controller of cloudControllers) {
      yield warn(
        controller,
        'never reach the cloud controller, so on a custom-mode network an internal Service gets no load balancer',
        `annotate each with networking.gke.io/internal-load-balancer-subnet: ${controller.subnetName}` +
          (controller.isKopsName
            ? '. That is the name which kOps gives the subnet. If you name it otherwise, check the manifest that has its id'
            : ''),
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
