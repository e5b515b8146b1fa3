import PushPinOutlined from '@mui/icons-material/PushPinOutlined';
import ListItemText from '@mui/material/ListItemText';
import Menu from '@mui/material/Menu';
import MenuItem from '@mui/material/MenuItem';
import { useState, type ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { ActionButton } from '@/components/ui/ActionButton';
import { clusterUrl } from '@/lib/api/route-url';
import { formatTerm, formatToleration } from '@/lib/features/placement/describe';
import type { Pin } from '@/lib/features/placement/pin';
import { nameList } from '@/lib/base/text';

function describePin({ term, tolerations, alsoMatches }: Pin): string {
  if (term.length === 0)
    return 'It gives its nodes no label. Add a role or a node label in Group Configuration.';
  return [
    formatTerm(term),
    tolerations.length > 0 && `tolerates ${tolerations.map(formatToleration).join(', ')}`,
    alsoMatches.length > 0 && `also matches ${nameList(alsoMatches)}, as no label tells them apart`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function PinMenu({ onPin }: { onPin: (pin: Pin, pins: Pin[]) => void }): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement>();
  const { data, error } = useLive(clusterUrl(useCluster(), 'placement-pins'));
  const obstacle = data?.items.length === 0 && (data.reason ?? 'This cluster has no node groups.');
  return (
    <>
      <ActionButton
        startIcon={<PushPinOutlined />}
        aria-haspopup="menu"
        obstacle={obstacle || (!data && error?.message)}
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        Pin to group
      </ActionButton>
      {anchor && data && (
        <Menu
          open
          anchorEl={anchor}
          onClose={() => setAnchor(undefined)}
          slotProps={{ list: { dense: true, disabledItemsFocusable: true } }}
        >
          {data.items.map((pin, index) => (
            <MenuItem
              key={index}
              disabled={pin.term.length === 0}
              sx={{ maxWidth: 520, whiteSpace: 'normal' }}
              onClick={() => {
                setAnchor(undefined);
                onPin(pin, data.items);
              }}
            >
              <ListItemText primary={pin.group} secondary={describePin(pin)} />
            </MenuItem>
          ))}
        </Menu>
      )}
    </>
  );
}
