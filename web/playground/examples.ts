// The examples, by the fragment that opens each.
import adventure from '../../demos/adventure/script/adventure.tks';
import assets from '../../demos/adventure/script/assets.tks';
import lamp_room from '../../demos/adventure/script/lamp_room.tks';
import pocket from '../../demos/adventure/script/pocket.tks';
import pointer from '../../demos/adventure/script/pointer.tks';
import quay from '../../demos/adventure/script/quay.tks';
import bullets from '../examples/bullets.tks';
import cutscene from '../examples/cutscene.tks';
import dialogue from '../examples/dialogue.tks';
import door from '../examples/door.tks';
import kit from '../examples/kit.tks';
import race from '../examples/race.tks';
import shooter from '../examples/shooter.tks';
import slow_motion from '../examples/slow_motion.tks';
import type { Project } from './types';

function example(
  title: string,
  texts: Record<string, string>,
): [string, Project & { title: string }] {
  const [main] = Object.keys(texts);
  const files = Object.entries(texts).map(([name, text]) => ({ name: `${name}.tks`, text }));
  return [main, { title, files, isAdventure: main === 'adventure' }];
}

export const EXAMPLES = new Map([
  example('Door', { door, kit }),
  example('Race', { race, kit }),
  example('Slow motion', { slow_motion, kit }),
  example('Bullets', { bullets, kit }),
  example('Shooter', { shooter, kit }),
  example('Dialogue', { dialogue, kit }),
  example('Cutscene', { cutscene, kit }),
  example('Whole adventure', { adventure, quay, lamp_room, pocket, pointer, assets }),
]);

export const FIRST_SHOWN = 'bullets';
