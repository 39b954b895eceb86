// Starts the playground.
import { forwardOldAddress } from '../common/old_addresses';
import { loadLanguage } from './language';
import { Playground } from './playground';
import { showStatus } from './status';

if (!forwardOldAddress()) {
  loadLanguage()
    .then((language) => new Playground(language).open())
    .catch((error) =>
      showStatus({ tone: 'error', text: `The playground could not start: ${error}` }),
    );
}
