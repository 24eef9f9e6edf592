import { quote } from '../core/input';
import { STDIN } from '../synth/files';
import { DEFAULT_LOCK } from '../synth/lock-file';
import { type Command, parse, printable, toJson, usageError } from './command';
import { ACCEPT } from './lock-accept';
import { LOCK_FLAGS, type LockAction } from './lock-action';
import { DIFF } from './lock-diff';
import { RELEASE } from './lock-edit';
import { MOVE } from './lock-move';
import { SHOW } from './lock-show';

const help = `Show a lock file, compare two, or change what one keeps.

Usage: cluster-network lock show [FILE] [--svg FILE]
       cluster-network lock diff OLD NEW [--markdown]
       cluster-network lock accept [FILE] [--network STACK/PATH] [--edit ID] [--since OLD]
       cluster-network lock release [FILE] (--subnet NAME... | --retired | --all | --stack STACK)
       cluster-network lock move [FILE] (--network STACK/PATH | --stack STACK) --to NAME
       cluster-network lock move [FILE] [--network STACK/PATH] --tier TIER --to NAME

  show      List the networks by range, then the subnets of each, the choices, and what is not accepted yet
  diff      Say what a deploy adds, changes, replaces and deletes. It exits with 1 if that would fail, or has a loss that nobody has accepted since OLD
  accept    Accept the edit that stopped a synth, for one network
  release   Let a later synth replace subnets, or reuse ranges
  move      Carry a network, a stack or a tier over to a new name

FILE is network.lock.json unless it is given. OLD or NEW can be - for standard input.

  --network STACK/PATH   Which network, if the file has several
  --env ACCOUNT/REGION   Which environment, if the network is in several
  --edit ID              With accept: only the edit that a stopped synth or diff showed under this ID
  --since OLD            With accept: the losses that diff finds since this lock, as after a revert
  --subnet NAME          Let the next synth replace this subnet. Its range is retired
  --retired              Free the retired ranges and drop unused exports. Do it once the edit is deployed
  --all                  Forget the network and its ranges: for one that is gone, or is replaced whole
  --stack STACK          With release: a destroyed stack, whose load balancers are to be forgotten.
                         With move: the cdktf stack that is renamed
  --tier TIER            With move: the tier that is renamed
  --to NAME              The new name of the tier or the stack, or the network's new STACK/PATH
  --svg FILE             With show: draw the address map of all the networks
  --markdown             Print the diff as Markdown, for a pull request
  --json                 Print JSON

Examples:
  cluster-network lock accept
  git show main:network.lock.json | cluster-network lock diff - network.lock.json --markdown
  cluster-network lock release --network Staging/Network --retired`;

const ACTIONS: Readonly<Record<string, LockAction>> = {
  show: SHOW,
  diff: DIFF,
  accept: ACCEPT,
  release: RELEASE,
  move: MOVE,
};

export const command: Command = {
  help,
  run(args, { out }) {
    const { values: flags, positionals } = parse(args, LOCK_FLAGS);
    const [name, ...files] = positionals;
    if (!Object.hasOwn(ACTIONS, name))
      usageError(
        `give ${Object.keys(ACTIONS)
          .join(', ')
          .replace(/, (?=\w+$)/, ' or ')}${name ? `, not ${quote(name)}` : ''}`,
      );
    const action = ACTIONS[name];

    const extra = files[action.files ?? 1];
    if (extra !== undefined)
      usageError(`${quote(extra)} is one argument too many${flags.subnet ? '; repeat --subnet for each subnet' : ''}`);
    for (const [other, { flags: own }] of Object.entries(ACTIONS)) {
      const misplaced = own.find((flag) => flags[flag] !== undefined && !action.flags.includes(flag));
      if (misplaced) usageError(`--${misplaced} does not go with ${name}. It is meant to go with ${other}`);
    }
    if (action.writes && files[0] === STDIN)
      usageError('standard input cannot be rewritten; give the path of the lock');

    const { text, json, status = 0 } = action.run(flags, ...(action.files ? files : [files[0] ?? DEFAULT_LOCK]));
    out(flags.json ? toJson(json) : printable(text));
    return status;
  },
};
