import { ADDRESS } from './sanitizers.js';
import { nativeSuite } from './suite.js';

nativeSuite(ADDRESS);
