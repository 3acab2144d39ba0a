app:
  title: Drift stories
  baseUrl: http://127.0.0.1:3000
  extensions:
    - sign-in-page:app: false
    # Puts the pages in the place of the layout and its empty sidebar.
    - app/layout: false
    - app/routes:
        attachTo: { id: app/root, input: children }
        config:
          redirects:
            - from: /
              to: /stories/synced
backend:
  # Required by the app's default APIs. The stories never call it.
  baseUrl: http://127.0.0.1:7007
