// An edit that destroys, cuts or opens something stops the synth. These read that stop as a user does.
import { cli } from './cli';
import { refusal } from './scratch';

export const STOP = 'has an edit that nobody has accepted, so there is nothing to deploy';

/** What a stopped synth says. `losses` has one text for each item of its list. */
export function readStop(message: string) {
  expect(message).toContain(STOP);
  const items = [...message.matchAll(/^ {2}- (.*?) \[cdk-cluster-network:([\w-]+)\]$/gms)];
  return {
    message,
    losses: items.map(([, text]) => text),
    ids: [...new Set(items.map(([, , id]) => id))].sort(),
    loss: (id) => items.find((item) => item[2] === id)?.[1],
    commands: [...message.matchAll(/^ {2}npx cluster-network (lock accept .*)$/gm)].map(([, command]) => command),
  };
}

export const stopOf = (action) => readStop(refusal(action));

export function acceptAll({ commands }) {
  for (const command of commands) expect(cli(command)).toMatchObject({ status: 0, err: '' });
}

export const NO_STOP = { message: '', losses: [], ids: [], loss: () => undefined, commands: [] };

/** Runs a synth. If it stops, this runs the commands that it gives, and then the synth again. `stop` says what happened. */
export function accepting(synth) {
  try {
    return { ...synth(), stop: NO_STOP };
  } catch (error: any) {
    if (!error.message.includes(STOP)) throw error;
    const stop = readStop(error.message);
    acceptAll(stop);
    return { ...synth(), stop };
  }
}
