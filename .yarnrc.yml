nodeLinker: node-modules
enableScripts: false
enableTelemetry: false
