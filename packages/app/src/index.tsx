import '@backstage/cli/asset-types';
import '@backstage/ui/css/styles.css';
import { createRoot } from 'react-dom/client';
import { app } from './app';
import './catalogTable.css';

createRoot(document.getElementById('root')!).render(app.createRoot());
