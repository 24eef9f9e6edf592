export type { LayoutDiff, SubnetChange } from './layout/diff';
export { type Finding, NetworkError, type Waivers } from './core/findings';
export { NetworkLayout } from './layout/network-layout';
export type * from './layout/types';
