"""Internal. XGBoost, LightGBM and CatBoost as blocks: each library fits, and its trees are lowered to the runtime."""
