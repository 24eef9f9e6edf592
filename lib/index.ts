export type { LayoutDiff, SubnetChange } from './plan/diff';
export { type Finding, NetworkError, type Waivers } from './plan/findings';
export { NetworkLayout } from './plan/layout';
export type * from './plan/types';
