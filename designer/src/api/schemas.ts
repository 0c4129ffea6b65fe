// The calls of apps/server/design_schemas.cpp.

export type SchemaCalls = object;
