import MoreVert from '@mui/icons-material/MoreVert';
import IconButton from '@mui/material/IconButton';
import ListItemText from '@mui/material/ListItemText';
import Menu from '@mui/material/Menu';
import MenuItem from '@mui/material/MenuItem';
import { useState, type ReactNode } from 'react';

export interface MenuAction {
  label: string;
  onSelect: () => void;
  /** Why it cannot be used now. */
  obstacle?: string | null | false;
}

export function ActionMenu({ label, actions }: { label: string; actions: MenuAction[] }): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement>();
  const close = (): void => setAnchor(undefined);
  return (
    <>
      <IconButton aria-label={label} aria-haspopup="menu" onClick={(event) => setAnchor(event.currentTarget)}>
        <MoreVert fontSize="small" />
      </IconButton>
      {anchor && (
        <Menu
          anchorEl={anchor}
          open
          onClose={close}
          slotProps={{ list: { disabledItemsFocusable: true, dense: true } }}
        >
          {actions.map(({ label: name, onSelect, obstacle }) => (
            <MenuItem
              key={name}
              disabled={!!obstacle}
              sx={{ maxWidth: 340, whiteSpace: 'normal', '&.Mui-disabled': { opacity: 0.7 } }}
              onClick={() => {
                close();
                onSelect();
              }}
            >
              <ListItemText primary={name} secondary={obstacle} />
            </MenuItem>
          ))}
        </Menu>
      )}
    </>
  );
}
