import { createTheme } from '@mui/material/styles';

export const MONOSPACE = 'ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace';

/** In pixels. What sticks, sticks below it. */
export const TOP_BAR_HEIGHT = 48;

export const theme = createTheme({
  cssVariables: { colorSchemeSelector: 'class' },
  colorSchemes: {
    light: {
      palette: {
        primary: { main: '#1f5fc4' },
        success: { main: '#27764a' },
        warning: { main: '#a35500' },
        error: { main: '#c02b2b' },
        info: { main: '#1769aa' },
        background: { default: '#f5f6f8', paper: '#ffffff' },
        text: { primary: '#1b212b', secondary: '#566070' },
      },
    },
    dark: {
      palette: {
        primary: { main: '#85b4ff' },
        success: { main: '#62bd88' },
        warning: { main: '#f0b254' },
        error: { main: '#ff8b85' },
        info: { main: '#72b9f2' },
        background: { default: '#11151b', paper: '#1a2029' },
        text: { primary: '#e5e9f0', secondary: '#a2adbd' },
      },
    },
  },
  motion: { reducedMotion: 'system' },
  shape: { borderRadius: 6 },
  typography: {
    fontFamily: 'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif',
    fontSize: 13,
    h1: { fontSize: '1.3rem', fontWeight: 600 },
    h2: { fontSize: '0.95rem', fontWeight: 600 },
    h3: { fontSize: '0.875rem', fontWeight: 600 },
    body1: { fontSize: '0.875rem' },
    button: { textTransform: 'none', fontWeight: 600 },
  },
  components: {
    MuiAlert: { styleOverrides: { root: { paddingBlock: 0 }, message: { overflowWrap: 'anywhere' } } },
    MuiButton: {
      defaultProps: { size: 'small', disableElevation: true },
      styleOverrides: { root: { whiteSpace: 'nowrap' } },
    },
    MuiButtonBase: {
      styleOverrides: { root: { '&.Mui-focusVisible': { outline: '2px solid', outlineOffset: -2 } } },
    },
    MuiCheckbox: { defaultProps: { size: 'small' } },
    MuiChip: { defaultProps: { size: 'small' } },
    // A field that gets the focus must not come to lie under the top bar and a table's header.
    MuiCssBaseline: { styleOverrides: { html: { scrollPaddingTop: 2 * TOP_BAR_HEIGHT } } },
    MuiDialog: { defaultProps: { transitionDuration: 0, fullWidth: true } },
    MuiDialogActions: { styleOverrides: { root: { padding: '12px 24px' } } },
    MuiDialogTitle: { styleOverrides: { root: { fontSize: '1.05rem', fontWeight: 600 } } },
    MuiIconButton: { defaultProps: { size: 'small' } },
    MuiLink: { defaultProps: { underline: 'hover' } },
    MuiPaper: { styleOverrides: { root: { backgroundImage: 'none' } } },
    MuiRadio: { defaultProps: { size: 'small' } },
    MuiTab: { styleOverrides: { root: { minHeight: 40, paddingBlock: 8 } } },
    MuiTable: { defaultProps: { size: 'small' } },
    MuiTableCell: {
      styleOverrides: {
        root: {
          height: 36,
          padding: '2px 8px',
          '&:first-of-type': { paddingLeft: 12 },
          fontVariantNumeric: 'tabular-nums',
          borderColor: 'var(--mui-palette-divider)',
        },
        head: {
          fontWeight: 600,
          lineHeight: 1.25,
          color: 'var(--mui-palette-text-secondary)',
          backgroundColor: 'var(--mui-palette-background-paper)',
        },
      },
    },
    // An arrow that is not shown must not take the room that names need.
    MuiTableSortLabel: { styleOverrides: { root: { '&:not(.Mui-active) > svg': { display: 'none' } } } },
    MuiTabs: { defaultProps: { variant: 'scrollable' }, styleOverrides: { root: { minHeight: 40 } } },
    MuiTextField: { defaultProps: { size: 'small', fullWidth: true } },
  },
});
