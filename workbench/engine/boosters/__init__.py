"""Internal. XGBoost, LightGBM and CatBoost as blocks. Each library fits; the runtime predicts."""
