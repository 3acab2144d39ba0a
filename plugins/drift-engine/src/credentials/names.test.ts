import { credentialNamed } from './names';

const words = text => text.trim().split(/\s+/);

it.each(
  words(`DB_PASSWORD PGPASSWORD REDISPASS DBPASS MYSQL_PW MYSQL_PASS_1 rootPwd
    adminPassword clientSecret SECRETKEY APIKEY stripe.apiKey API_KEY_PROD
    STRIPE_KEY KEY APP_KEY_BASE tls.key client-key-data GITHUB_TOKEN authToken
    AWS_SECRET_ACCESS_KEY VAULT_SECRET_ID BASIC_AUTH Authorization SENTRY_DSN
    SLACK_WEBHOOK_URL example.com/api-token credentials.json`),
)('takes %s for a credential', name => {
  expect(credentialNamed(name)).toBeDefined();
});

it.each(
  words(`passwordSecretRef secretKeyRef tokenTTL secretName PASSWORD_FILE key
    topologyKey publicKey existingSecret imagePullSecrets max_tokens TOKEN_URL
    AUTH_URL CACHE_BYPASS proxy_pass passthrough tokenizer passwordMinLength
    external-secrets.io/managed kms_key_id`),
)('takes %s for harmless', name => {
  expect(credentialNamed(name)).toBeUndefined();
});
