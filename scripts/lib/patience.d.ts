export const PATIENCE: number;
export const FOLDER_VARIABLE: string;
