"""Card art, language packs and deal lists, installed as `patience_assets`."""
