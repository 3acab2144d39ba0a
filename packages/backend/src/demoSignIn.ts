import { createBackendModule } from '@backstage/backend-plugin-api';
import { AuthenticationError, NotAllowedError } from '@backstage/errors';
import {
  authProvidersExtensionPoint,
  createProxyAuthProviderFactory,
  createProxyAuthenticator,
} from '@backstage/plugin-auth-node';

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127(\.\d+){3})$/;
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

const authenticator = createProxyAuthenticator({
  initialize: () => undefined,
  defaultProfileTransform: async ({ user }: { user: string }) => ({
    profile: { displayName: user },
  }),
  async authenticate({ req }) {
    // It asks for no password, so it answers neither another machine nor a page that was served by one.
    if (
      !LOOPBACK_ADDRESS.test(req.socket.remoteAddress ?? '') ||
      !LOOPBACK_HOST.test(req.headers.host ?? '')
    ) {
      throw new NotAllowedError('The demo sign-in works only on loopback');
    }
    const user = req.header('x-demo-user');
    if (!user)
      throw new AuthenticationError(
        'Name a demo user in the x-demo-user header',
      );
    return { result: { user } };
  },
});

/** Signs in as whichever catalog user the request names. For the demo alone. */
export const demoSignIn = createBackendModule({
  pluginId: 'auth',
  moduleId: 'demo-provider',
  register(env) {
    env.registerInit({
      deps: { providers: authProvidersExtensionPoint },
      async init({ providers }) {
        providers.registerProvider({
          providerId: 'demo',
          factory: createProxyAuthProviderFactory({
            authenticator,
            signInResolver: ({ result }, context) =>
              context.signInWithCatalogUser({
                entityRef: { name: result.user },
              }),
          }),
        });
      },
    });
  },
});
