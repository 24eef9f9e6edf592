import { App } from 'cdktf';
import { addStacks } from './stacks';

addStacks(new App()).synth();
