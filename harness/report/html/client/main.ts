import { drawStories, route } from './router.ts';

route();
drawStories();
