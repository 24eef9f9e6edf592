import { checkPeers } from '../synth/peers';

checkPeers('aws', ['aws-cdk-lib@2', 'constructs@10']);
