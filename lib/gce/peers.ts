import { checkPeers } from '../synth/peers';

checkPeers('gce', ['cdktf@0.21', '@cdktf/provider-google@16', 'constructs@10']);
