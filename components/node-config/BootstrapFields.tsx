/** The tabs of a kubeadm configuration, apart from the kubelet's. */
import Add from '@mui/icons-material/Add';
import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import IconButton from '@mui/material/IconButton';
import Paper from '@mui/material/Paper';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useFieldArray } from 'react-hook-form';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { CodeControl, TextControl } from '@/components/ui/fields';
import { RowsControl } from '@/components/ui/RowsControl';
import type { NodeConfigTexts } from '@/lib/features/node-config/form';
import type { NodeConfigForm } from '@/lib/features/node-config/form-view';

const STARTERS = {
  file: { path: '', content: '' },
  'systemd unit': {
    path: '/etc/systemd/system/example.service',
    content: '[Unit]\nDescription=\n\n[Service]\nExecStart=\n\n[Install]\nWantedBy=multi-user.target\n',
  },
  sysctls: { path: '/etc/sysctl.d/90-custom.conf', content: '' },
};

export function FileFields(): ReactNode {
  const { fields, append, remove } = useFieldArray<NodeConfigTexts, 'files'>({ name: 'files' });
  return (
    <>
      <Typography color="textSecondary">
        Written before a machine joins. A new systemd unit is enabled, and new sysctls are loaded.
      </Typography>
      {fields.map(({ id, content }, index) => (
        <Paper
          key={id}
          role="group"
          aria-label={`File ${index + 1}`}
          variant="outlined"
          sx={{ display: 'grid', gap: 2, p: 2 }}
        >
          <Box sx={{ display: 'grid', gridTemplateColumns: '3fr 1fr 1fr auto', gap: 2, alignItems: 'start' }}>
            <TextControl
              name={`files.${index}.path`}
              label="Path"
              obstacle={content === null ? 'Its content is compressed, or in a Secret.' : undefined}
            />
            <TextControl name={`files.${index}.permissions`} label="Mode" placeholder="0644" />
            <TextControl name={`files.${index}.owner`} label="Owner" placeholder="root:root" />
            <IconButton
              aria-label={`Remove file ${index + 1}`}
              onClick={() => remove(index)}
              sx={{ mt: 0.5 }}
            >
              <DeleteOutlined fontSize="small" />
            </IconButton>
          </Box>
          {content !== null && <CodeControl name={`files.${index}.content`} label="Content" />}
        </Paper>
      ))}
      <Box>
        {Object.entries(STARTERS).map(([noun, starter]) => (
          <Button
            key={noun}
            startIcon={<Add />}
            onClick={() => append({ ...starter, permissions: '', owner: '' })}
          >
            Add {noun}
          </Button>
        ))}
      </Box>
    </>
  );
}

export function ScriptFields({ commands }: Pick<NodeConfigForm, 'commands'>): ReactNode {
  const scripts = [
    { name: 'startupScript', label: 'Start-up script', when: 'before', own: commands.before },
    { name: 'afterJoinScript', label: 'Start-up script after join', when: 'after', own: commands.after },
  ];
  return scripts.map(({ name, label, when, own }) => (
    <Box key={name} sx={{ display: 'grid', gap: 1, gridTemplateColumns: 'minmax(0, 1fr)' }}>
      <CodeControl
        name={name}
        label={label}
        help={`Runs as root, once, ${when} a machine joins.${own.length > 0 ? " The template's own commands stay:" : ''}`}
      />
      {own.length > 0 && <CodeBlock label={`the commands ${when} join`} text={own.join('\n')} />}
    </Box>
  ));
}

export function AccessFields(): ReactNode {
  return (
    <>
      <TextControl
        name="ntpServers"
        label="NTP servers"
        placeholder="ntp1.example.com, ntp2.example.com"
        help="When empty, the image's own."
      />
      <RowsControl
        name="sshKeys"
        label="SSH keys"
        noun="user"
        help="Public keys, one on each line. A user that is new here gets no sudo rights."
        blank={{ user: '', keys: '' }}
        row={(prefix) => (
          <>
            <TextControl name={`${prefix}.user`} label="User" sx={{ maxWidth: 180 }} />
            <CodeControl name={`${prefix}.keys`} label="Public keys" />
          </>
        )}
      />
    </>
  );
}
