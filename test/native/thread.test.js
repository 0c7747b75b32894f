import { THREAD } from './sanitizers.js';
import { nativeSuite } from './suite.js';

nativeSuite(THREAD);
